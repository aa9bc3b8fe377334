// The fields of the word at hand, with what the lexicon offers for them.

import { ask } from "../requests.js";
import { state } from "../state.js";
import { html, useEffect, useLayoutEffect, useState } from "../vendor/htm-preact.js";
import { currentWord, setLines } from "../work/editing.js";
import { moveByWord, typeIn } from "../work/keys.js";

const LABELS = { forms: "Morphemes", glosses: "Glosses", categories: "Parts of speech" };
const NO_HINTS = { completions: [], remark: "" };

// Morphemes stand at the even places, and the marks between them at the odd ones.
const pieces = (line) => line.split(/(?<=.)([-=~])/u);
const pieceAt = (input) => pieces(input.value.slice(0, input.selectionEnd)).length - 1;

// `line` with that value for the morpheme at that place of the line that is being typed.
function withPiece(line, typed, at, value) {
  const own = pieces(line);
  const before = pieces(typed)
    .slice(0, at)
    .map((piece, index) => own[index] || (index % 2 ? piece : "?"));
  return [...before, value, ...own.slice(at + 1)].join("");
}

// `typing` has the field and the piece in which the user is.
function useHints(word, typing) {
  const [hints, setHints] = useState(NO_HINTS);
  const { forms, glosses } = word.lines;
  useEffect(() => {
    let isWanted = true;
    if (word.typed.length) {
      const [form, gloss] = [forms, glosses].map((line) => pieces(line)[typing?.at] ?? "");
      const body = { words: [word], field: typing?.field ?? "", form, gloss };
      ask("hints", body).then((answer) => isWanted && setHints(answer));
    }
    return () => {
      isWanted = false;
      setHints(NO_HINTS);
    };
  }, [word.text, forms, glosses, word.lines.categories, typing]);
  const isOffering = typing && typing.field !== "categories" && !typing.isComplete;
  return { remark: hints.remark, completions: isOffering ? hints.completions : [] };
}

// A new guess may arrive just after Tab has selected a field. Typing must still replace it all.
function useLastingSelection() {
  const input = document.activeElement;
  const isSelected =
    input?.id in LABELS && input.selectionEnd - input.selectionStart === input.value.length;
  useLayoutEffect(() => {
    if (isSelected && document.activeElement === input) input.select();
  });
}

export function Fields() {
  useLastingSelection();
  const word = state.sentence.words[currentWord()];
  const [typing, setTyping] = useState(null);
  const [chosen, setChosen] = useState(-1);
  const { remark, completions } = useHints(word, typing);

  function onInput({ target }) {
    setChosen(-1);
    setTyping({ field: target.id, at: pieceAt(target) });
    setLines({ [target.id]: target.value }, Boolean(typing));
  }

  function complete([form, gloss]) {
    const { forms, glosses } = word.lines;
    const typed = word.lines[typing.field];
    setChosen(-1);
    setTyping({ ...typing, isComplete: true });
    setLines(
      {
        forms: withPiece(forms, typed, typing.at, form),
        glosses: withPiece(glosses, typed, typing.at, gloss),
      },
      true,
    );
  }

  function goOn() {
    moveByWord(1);
    typeIn("forms");
  }

  function onKeyDown(event) {
    const leave = () => document.getElementById("sentence").focus();
    const actions = {
      ArrowDown: () => setChosen(Math.min(chosen + 1, completions.length - 1)),
      ArrowUp: () => setChosen(Math.max(chosen - 1, -1)),
      Enter: completions[chosen] ? () => complete(completions[chosen]) : leave,
      Escape: leave,
      Tab:
        event.target.id === "categories" &&
        !event.shiftKey &&
        currentWord() < state.sentence.words.length - 1 &&
        goOn,
    };
    if (event.isComposing || !actions[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  }

  const field = ([name, label]) => html`<label>${label}
    <input id=${name} value=${word.lines[name]} dir="auto" autocomplete="off" autocapitalize="off" spellcheck=${false}
      aria-controls="completions" onInput=${onInput} onKeyDown=${onKeyDown} onBlur=${() => setTyping(null)} />
  </label>`;

  function completion(morpheme, index) {
    const pick = (event) => {
      event.preventDefault();
      complete(morpheme);
    };
    return html`<li role="option" aria-selected=${index === chosen} onMouseDown=${pick}>${morpheme.map((half) => html`<bdi>${half}</bdi>`)}</li>`;
  }

  return html`<div>
    ${Object.entries(LABELS).map(field)}
    <p id="remark" role="status">${remark}</p>
    <ul id="completions" role="listbox" aria-label="From the lexicon">${completions.map(completion)}</ul>
  </div>`;
}
