// How both sites write amounts and days.
export const euros = (cents) =>
  (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'EUR' });

export const day = (time) =>
  new Date(time).toLocaleDateString('en-US', { dateStyle: 'medium', timeZone: 'UTC' });
