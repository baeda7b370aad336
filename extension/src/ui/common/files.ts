/** Hands a text file to the browser's downloads. */
export function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text, '\n'], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
