// Set on each element from script: in Firefox, a page's own policy can block an added style sheet.
export const STYLES = {
  // It has no box, so it takes no room in a dialog's grid.
  host: 'all: initial; display: contents',
  layer: 'all: initial; position: fixed; top: 0; left: 0',
  unseen: 'position: fixed; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)',
  outline: `position: fixed; margin: -2px -6px; padding: 0 4px;
    border: 2px solid #3743a8; border-radius: 6px; background: #3743a81f;
    box-shadow: 0 0 0 1px #fff; pointer-events: none`,
  bar: `position: fixed; bottom: 24px; left: 50%; translate: -50%;
    display: flex; gap: 12px; align-items: center; width: max-content; max-width: 90vw;
    padding: 12px 12px 12px 20px; border-radius: 14px; outline: 1px solid #fff6;
    background: #1c2040; color: #fff; font: 15px/1.4 system-ui, sans-serif;
    box-shadow: 0 8px 32px #0006; pointer-events: auto`,
  text: 'margin: 0 12px 0 0; font-weight: 700',
  hint: `display: block; max-width: 46ch; overflow: hidden; color: #c9cdf0; font-size: 13px;
    font-weight: 400; text-overflow: ellipsis; white-space: nowrap`,
  button: `padding: 8px 14px; border: 1px solid #8f96d6; border-radius: 8px; background: none;
    color: inherit; font: inherit; cursor: pointer`,
};
