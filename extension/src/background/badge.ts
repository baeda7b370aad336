import { browser } from 'wxt/browser';
import { jobs } from '../storage/session.ts';

// The most urgent first.
const BADGES = [
  { status: 'changed', text: '?', color: '#b45309', title: 'Jurat: a proof needs your answer' },
  { status: 'running', text: '…', color: '#3743a8', title: 'Jurat: making a proof' },
  { status: 'failed', text: '!', color: '#b42318', title: 'Jurat: a proof failed' },
  { status: 'done', text: '✓', color: '#15703c', title: 'Jurat: your proof is ready' },
];

export async function updateBadge(): Promise<void> {
  const states = await jobs.all();
  const badge = BADGES.find(({ status }) => states.some((state) => state.status === status));
  await browser.action.setBadgeText({ text: badge?.text ?? '' });
  await browser.action.setTitle({ title: badge?.title ?? 'Jurat' });
  if (badge) await browser.action.setBadgeBackgroundColor({ color: badge.color });
}
