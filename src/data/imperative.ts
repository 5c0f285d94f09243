// Puts a summary in the imperative mood, as PEP 257 asks: "Returns the sum" becomes "Return the sum".

/** Verbs that open summaries, less those whose third person is as often a plural noun. */
const VERBS = new Set(
  `accept activate add adjust allocate allow append apply assert assign attach attempt bind build
  calculate call cancel cast change check choose clean clear clone close collect combine compare
  compile compute concatenate configure connect construct convert copy count create decode decorate decrement
  define delete deregister describe deserialize destroy detach detect determine disable disconnect
  display do document download draw drop dump embed emit enable encode ensure estimate evaluate execute expand
  export extend extract fetch fill filter find fit fix flatten flush format gather generate get give
  handle identify implement import increment indicate infer initialise initialize insert install instantiate
  invoke iterate join launch list load log look make map mark merge modify move multiply normalize
  notify obtain open override parse perform pick plot populate prepare print process produce provide
  publish put query raise read receive record reduce refresh register reload remove rename render
  replace represent reset resize resolve restore retrieve return revoke rotate run sample save scale
  scan search select send serialize set show simplify solve sort specify split start stop store strip
  submit take tell test toggle transform translate truncate try turn unpack unregister update upload
  use validate verify wait walk wrap write yield`.split(/\s+/),
);

/** Openings that name a thing. */
const NOT_A_VERB =
  /^(?:an?|the|this|that|these|it|all|any|each|if|when|whether|true|false|for|in|on|like|same|new|main|simple|default|generic|internal|private|custom|current|dummy|deprecated|base|basic|standard|special|convenience|convenient|helper|utility|wrapper|decorator|callback|handler|hook|factory|constructor|placeholder|shortcut|alias|context|entry|function|method|class|module|object|property|attribute|interface|implementation|example|string|number|data|result|setup|importantly|\w+(?:tion|ment|[^e]ed|(?<!br|\bp|\bs|\br)ing)|\w+[^su]s)$/i;

/** Whether a sentence may open with a verb in the imperative. A word that is not known passes. */
export function isCommand(sentence: string): boolean {
  const [word] = sentence.split(/[^\w'-]/, 1);
  return VERBS.has(word.toLowerCase()) || (word !== '' && !NOT_A_VERB.test(word));
}

export function inImperative(summary: string): string {
  return summary.replace(/^[A-Z][a-z]+s(?= (?!of\b))/, (word) => {
    const stems = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
    return stems.find((stem) => VERBS.has(stem.toLowerCase())) ?? word;
  });
}
