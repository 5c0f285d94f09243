// WordNet's synonyms, from the list of synsets that the build makes.
import { gunzipSync, strFromU8 } from 'fflate';
import { platform } from '../platform/platform';

export type Synonyms = (word: string) => ReadonlySet<string>;

/** WordNet's rules from an inflected form to a base form, for each part of speech. */
const ENDINGS = {
  n: 's: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y',
  v: 's: ies:y es:e es: ed:e ed: ing:e ing:',
  a: 'er: est: er:e est:e',
  r: '',
};
const RULES = Object.entries(ENDINGS).flatMap(([part, rules]) =>
  `: ${rules}`
    .trim()
    .split(' ')
    .map((rule) => [part, ...rule.split(':')]),
);

/** WordNet's package lacks its lists of irregular forms. These are the common verbs, base first. */
const IRREGULAR = `be is are was were been am, have has had, do did done, give gave given, make made,
  get got gotten, take took taken, find found, build built, write wrote written, send sent, run ran,
  keep kept, hold held, show shown, know knew known, see saw seen, go went gone, leave left,
  bind bound, choose chose chosen, draw drew drawn, throw threw thrown, hide hid hidden, lose lost,
  break broke broken, begin began begun, catch caught, mean meant, spend spent, tell told, say said`;
const BASE_VERBS = new Map(
  IRREGULAR.split(/,\s+/).flatMap((verb) => {
    const [base, ...forms] = verb.split(' ');
    return forms.map((form) => [form, base]);
  }),
);

async function load(): Promise<Synonyms> {
  const text = strFromU8(gunzipSync(await platform().readAsset('generated/synsets.bin')));
  // Each line is a part of speech and a word, a tab, and the words that share a synset with it.
  const entries = new Map(text.split('\n').map((line) => line.split('\t') as [string, string]));
  const known = new Map<string, Set<string>>();
  return (word) => {
    let found = known.get(word);
    if (!found) {
      const lists = RULES.filter(([, ending]) => word.endsWith(ending)).map(
        ([part, ending, base]) =>
          entries.get(part + word.slice(0, word.length - ending.length) + base) ?? '',
      );
      lists.push(entries.get(`v${BASE_VERBS.get(word) ?? ''}`) ?? '');
      known.set(word, (found = new Set(lists.join(' ').split(' '))));
    }
    return found;
  };
}

let loading: Promise<Synonyms> | undefined;

export function loadSynonyms(): Promise<Synonyms> {
  return (loading ??= load());
}
