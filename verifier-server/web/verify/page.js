// The page's behaviour: take a file or pasted text, check it against this verifier's keys, show the result.

import { check, WHERE } from './check.js';
import { byId, drawSection, element } from './draw.js';
import { NotChecked } from './verifier.js';

/** A larger file is not even read. */
const MAX_FILE_BYTES = 128 << 20;

const fileInput = /** @type {HTMLInputElement} */ (byId('file'));
const textInput = /** @type {HTMLTextAreaElement} */ (byId('text'));
const verdict = byId('verdict');
const details = byId('report');

/** Counts the inputs, so that a slow check cannot put its result under a later one. */
let latest = 0;

/** @param {() => Promise<Uint8Array>} read */
async function checkAndShow(read) {
  const turn = ++latest;
  show('busy', 'Checking…', '');
  try {
    if (!isSecureContext) {
      throw new NotChecked('Over plain http, anyone on the path could fake the result. Use https.');
    }
    const { report, refusal } = await check(await read());
    if (turn !== latest) return;
    if (refusal) show('invalid', 'Not valid', refusal.message);
    if (report) {
      const sections = report.sections.map(drawSection);
      const summary = element('summary', 'Technical details');
      const fold = element('details', summary, ...report.details.map(drawSection));
      show('valid', report.title, report.meaning);
      verdict.firstElementChild?.append(
        ...report.warnings.map((text) => element('p.warning', text)),
      );
      details.append(...sections, fold);
    }
  } catch (error) {
    if (turn !== latest) return;
    const cause = error instanceof NotChecked ? error.message : `The check stopped. ${error}`;
    show('invalid', 'Not checked', cause);
  }
  verdict.scrollIntoView({ block: 'start' });
}

/**
 * @param {string} state
 * @param {string} title
 * @param {string} sentence
 */
function show(state, title, sentence) {
  verdict.replaceChildren(element(`div.${state}`, element('h2', title), element('p', sentence)));
  details.replaceChildren();
}

/** @param {File[]} files */
function checkFiles([file, ...others]) {
  textInput.value = '';
  checkAndShow(async () => {
    if (!file || others.length > 0) throw new NotChecked('Choose one file at a time.');
    if (file.size > MAX_FILE_BYTES) throw new NotChecked('The file is larger than any proof.');
    return new Uint8Array(await file.arrayBuffer());
  });
}

function checkText() {
  fileInput.value = '';
  if (textInput.value.trim()) {
    checkAndShow(async () => new TextEncoder().encode(textInput.value));
  } else {
    latest++;
    verdict.replaceChildren();
    details.replaceChildren();
  }
}

byId('where').append(WHERE);
textInput.addEventListener('input', checkText);
fileInput.addEventListener('change', () => checkFiles([...(fileInput.files ?? [])]));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  fileInput.files = files;
  checkFiles([...files]);
});
// Text may have been pasted while the script was loading.
if (textInput.value) checkText();
