// CodeMirror, set up for Python, with a way to light up stretches of the text.
import { python } from '@codemirror/lang-python';
import { HighlightStyle, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import type { Mark } from '../../writing/explain';

const setMarks = StateEffect.define<Mark[]>();

const marks = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, docChanged, newDoc }) {
    const next = effects.find((effect) => effect.is(setMarks))?.value;
    if (!next) return docChanged ? Decoration.none : shown;
    const lit = ({ from, to, strength }: Mark) =>
      Decoration.mark({
        class: 'attended',
        attributes: { style: `background: rgb(245 170 30 / ${0.15 + 0.45 * strength})` },
      }).range(from, to);
    return Decoration.set(next.filter(({ to }) => to <= newDoc.length).map(lit));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.number, color: 'var(--warn)' },
  { tag: tags.comment, color: 'var(--quiet)' },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: '700' },
]);

const theme = EditorView.theme({
  // A long function scrolls inside it, so that its summary stays on the screen.
  '&': {
    maxHeight: 'max(9rem, min(24rem, 100vw - 13rem, 100vh - 23rem))',
    background: 'var(--sunken)',
    borderRadius: '7px',
    fontSize: '0.88rem',
  },
  '&.cm-focused': { outline: '2px solid var(--accent)' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content': { minHeight: '9rem', padding: '0.6rem 0' },
  '.cm-gutters': {
    background: 'none',
    border: 'none',
    color: 'var(--quiet)',
    paddingLeft: '0.4rem',
  },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-selectionBackground': { background: 'rgb(70 115 232 / 0.3) !important' },
});

export function createEditor(parent: HTMLElement, onChange: (text: string) => void) {
  const view = new EditorView({
    parent,
    extensions: [
      ...[
        minimalSetup,
        lineNumbers(),
        python(),
        indentUnit.of('    '),
        syntaxHighlighting(colours),
        theme,
        marks,
        EditorView.lineWrapping,
      ],
      EditorView.contentAttributes.of({ 'aria-label': 'Python function' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
    ],
  });
  return {
    show(text: string, lit: Mark[]): void {
      const { doc } = view.state;
      view.dispatch({
        changes: doc.toString() === text ? [] : { from: 0, to: doc.length, insert: text },
        effects: setMarks.of(lit),
      });
    },
    destroy: () => {
      view.destroy();
    },
  };
}
