/* The choice of which time stands for a row of a parallel run. */
import { segmented } from '../components/controls.js';

const ALL_THREADS = { label: 'All threads', title: 'Coverage times the total, which spreads serial work over all threads' };
const LONGEST = { label: 'Longest thread', title: 'Time on the thread that the run waits for, where serial work counts in full' };
const MAXIMUM = { label: 'Maximum', title: 'Each row’s maximum over threads. These do not add up to the run.' };

/**
 * @param {string} basis
 * @param {(basis: string) => void} choose
 * @param {boolean} perThread false if the runs have only maxima
 */
export function basisControl(basis, choose, perThread = true) {
  const options = [{ value: 'share', ...ALL_THREADS }, { value: 'longest', ...(perThread ? LONGEST : MAXIMUM) }];
  return segmented('Basis', options, basis, choose);
}
