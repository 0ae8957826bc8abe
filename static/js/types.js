/* The shapes of the API's replies that several views read. A figure that is not known is null. */

/**
 * @typedef {object} Session
 * @property {boolean} can_edit
 * @property {string} version
 * @property {string | null} share_token
 * @property {string | null} public_url
 * @property {Record<string, number>} limits
 */

/**
 * @typedef {object} Metric
 * @property {string} key
 * @property {string} label
 * @property {string} unit
 * @property {string} help
 * @property {boolean} adds_up
 * @property {boolean} loops_only
 */

/**
 * @typedef {'project' | 'notes' | 'commit_id' | 'branch' | 'date' | 'tool' | 'tool_version' | 'executable'
 *   | 'command' | 'host' | 'cpu' | 'architecture' | 'microarchitecture' | 'os' | 'compiler' | 'flags'
 *   | 'credit' | 'deleted_at' | 'stacks' | 'measure' | 'unit'} RunText
 * @typedef {'profiled_s' | 'wall_s' | 'threads' | 'processes' | 'nodes' | 'samples' | 'repeat'
 *   | 'discarded_loops' | 'unsampled_system_s' | 'page_faults' | 'cut_stacks_percent' | 'amount'} RunNumber
 * @typedef {Record<RunText, string | null> & Record<RunNumber, number | null> & {
 *   id: number, name: string, report: number, imported_at: string, profiled_inferred: boolean,
 *   tags: string[], warnings: string[], categories: Record<string, number> | null,
 *   function_count: number, loop_count: number, report_runs: number, repeat_group: number | null,
 * }} RunSummary
 * @typedef {RunSummary & {
 *   metrics: {functions: string[], loops: string[]}, has_thread_times: boolean, has_modules: boolean,
 *   nesting: string | null,
 * }} Run
 */

/**
 * A function, a loop or a heading of the tree. Its metrics are members too, under their keys.
 * @typedef {{
 *   kind: 'function' | 'loop' | 'group', key: string, name: string | null, module: string,
 *   number: number | null, file: string | null, first_line: number | null, last_line: number | null,
 * } & Record<string, any>} Row
 */

/**
 * @template [R=Row]
 * @typedef {{total: number, rows: R[], located?: number | null, labels?: string[]}} List
 */

export {};
