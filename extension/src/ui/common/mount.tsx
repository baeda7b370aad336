import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import '../styles/base.css';
import '../styles/parts.css';

export function mount(page: ReactNode): void {
  createRoot(document.body.appendChild(document.createElement('div'))).render(page);
}
