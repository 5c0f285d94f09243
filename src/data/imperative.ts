// Puts a summary in the imperative mood, as PEP 257 asks: "Returns the sum" becomes "Return the sum".

/** Verbs that open summaries, less those whose third person is as often a plural noun. */
const VERBS = new Set(
  `accept activate add adjust allocate allow append apply assert assign attach attempt bind build
  calculate call cancel cast change check choose clean clear clone close collect combine compare
  compile compute concatenate configure connect construct convert copy count create decode decorate
  define delete deregister describe deserialize destroy detach detect determine disable disconnect
  display do download draw drop dump emit enable encode ensure estimate evaluate execute expand
  export extend extract fetch fill filter find fit fix flatten flush format gather generate get give
  handle identify implement import indicate infer initialise initialize insert install instantiate
  invoke iterate join launch list load log look make map mark merge modify move multiply normalize
  notify obtain open override parse perform pick plot populate prepare print process produce provide
  publish put query raise read receive record reduce refresh register reload remove rename render
  replace represent reset resize resolve restore retrieve return revoke rotate run sample save scale
  scan search select send serialize set show simplify solve sort specify split start stop store strip
  submit take tell test toggle transform translate truncate try turn unpack unregister update upload
  use validate verify wait walk wrap write yield`.split(/\s+/),
);

export function inImperative(summary: string): string {
  return summary.replace(/^[A-Z][a-z]+s(?= (?!of\b))/, (word) => {
    const stems = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
    return stems.find((stem) => VERBS.has(stem.toLowerCase())) ?? word;
  });
}
