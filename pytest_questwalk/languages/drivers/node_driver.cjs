// Runs a page's JavaScript and TypeScript cells with shared names. Between cells it stops itself, which gives the
// shell its prompt. A cell ends when the event loop is empty, as a script does.
const fs = require("node:fs");
const Module = require("node:module");
const { pathToFileURL, fileURLToPath } = require("node:url");
const { inspect } = require("node:util");
const vm = require("node:vm");

const ENDLESS_MS = 1000; // for an interval that nothing stops
const PAGE = "<page>";
const DRIVER_URL = pathToFileURL(__filename).href;
const names = Object.create(null);
const timers = new Set();
const ownFiles = new Map();
const absent = new Set(); // the modules that this cell has looked for in vain
const quit = process.reallyExit.bind(process);
class Exit extends Error {}
let cell, bindings, exported, generation = 0, anew = 1, ending = false, abandoned = false;

const read = (name) => fs.readFileSync(`${__dirname}/${name}`, "utf8");
const changedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
const script = () => `${process.cwd()}/main.js`;

// Follows what the shell did since the last cell, and keeps what the cells themselves changed.
function followShell(previous) {
  if (cell.folder !== previous?.folder) process.chdir(cell.folder);
  const now = new Set(read("environment").split("\0"));
  const split = (entry) => entry.split(/=(.*)/s);
  for (const [name] of [...(exported ?? now)].filter((entry) => !now.has(entry)).map(split)) delete process.env[name];
  for (const [name, value] of [...now].filter((entry) => exported?.has(entry) === false).map(split)) {
    process.env[name] = value;
  }
  exported = now;
  if ([...ownFiles].some(([file, then]) => changedAt(file) !== then)) {
    for (const file of ownFiles.keys()) delete require.cache[file];
    ownFiles.clear();
    generation += 1;
  }
}

// A cell imports as a file in the current folder would. The learner's own modules load afresh once one is edited.
function resolve(specifier, context, next) {
  const ours = context.parentURL === DRIVER_URL;
  absent.add(specifier);
  const found = next(specifier, ours ? { ...context, parentURL: pathToFileURL(script()).href } : context);
  absent.delete(specifier);
  if (!found.url.startsWith(pathToFileURL(process.cwd()).href) || found.url.includes("/node_modules/")) return found;
  const file = fileURLToPath(found.url);
  ownFiles.set(file, changedAt(file));
  return generation && [...context.conditions].includes("import") ? { ...found, url: `${found.url}?${generation}` } : found;
}

const hasOwnText = (value) =>
  typeof value === "object" && typeof value?.toString === "function" && !`${value.toString}`.includes("[native code]");

// What the rewritten code of a cell calls.
const helpers = {
  async import(specifier, options, wanted = []) {
    const module = await import(specifier, options).catch((error) => {
      if (error.code !== "ERR_MODULE_NOT_FOUND" || !/^[@\w]/.test(specifier)) throw error;
      try {
        return import(pathToFileURL(names.require.resolve(specifier)).href, options); // NODE_PATH
      } catch {
        throw error;
      }
    });
    const missing = wanted.find((name) => !(name in module));
    if (missing) throw new SyntaxError(`The requested module '${specifier}' does not provide an export named '${missing}'`);
    return module;
  },
  get meta() {
    return { url: pathToFileURL(script()).href, filename: script(), dirname: process.cwd(), main: true };
  },
  bind(declared) {
    bindings = Object.entries(declared).map(([name, [get, assign]]) => {
      const before = Object.getOwnPropertyDescriptor(names, name);
      const set = (value) => {
        try {
          assign(value);
        } catch {
          Object.defineProperty(names, name, { value, writable: true }); // a later cell may reuse a constant's name
        }
      };
      Object.defineProperty(names, name, { get, set, configurable: true });
      return { name, get, before };
    });
  },
  show(value) {
    if (value !== undefined) console.log(inspect(value, { depth: 6, compact: true, breakLength: Infinity }));
    if (cell.remarks && hasOwnText(value)) console.log(String(value)); // a comment may show either
  },
  raised(error) {
    if (error instanceof ReferenceError) throw error;
    if (!(error instanceof Exit)) console.log(String(error));
    process.exitCode = 0;
  },
};

// A declaration that the cell never reached must not hide what an earlier cell bound.
function dropUnreachedBindings() {
  for (const { name, get, before } of bindings) {
    try {
      get();
    } catch {
      if (before) Object.defineProperty(names, name, before);
      else delete names[name];
    }
  }
}

function withoutTypes(code) {
  const { emitWarning } = process;
  process.emitWarning = () => {}; // that the function is experimental
  try {
    return Module.stripTypeScriptTypes(code);
  } finally {
    process.emitWarning = emitWarning;
  }
}

async function runCell() {
  const previous = cell;
  cell = JSON.parse(read("cell"));
  [bindings, abandoned, process.exitCode] = [[], false, 0];
  followShell(previous);
  process.argv = [process.execPath, script()];
  const module = new Module(script());
  const ownRequire = Object.assign(Module.createRequire(script()), { main: module });
  const given = { require: ownRequire, module, exports: module.exports, __filename: script(), __dirname: process.cwd() };
  Object.assign(names, given);
  const wrapped = `(async () => {${cell.code}\n})`;
  const code = `return ${cell.typed ? withoutTypes(wrapped) : wrapped}()`;
  const options = { filename: PAGE, lineOffset: cell.line - 1, contextExtensions: [names] };
  await vm.compileFunction(code, ["__qw"], options)(helpers);
}

// Ends the cell as the end of a process would: nothing that it started keeps the next one waiting.
function abandon(status) {
  if (!abandoned) process.exitCode = status;
  abandoned = true;
  for (const timer of timers) clearTimeout(timer);
  for (const handle of process._getActiveHandles()) {
    if (handle.listening) handle.close();
    else if (handle === process.stdin) handle.pause();
    else if (handle.spawnfile) handle.kill("SIGKILL"); // a child that reads the terminal would take the next command
    else if (!handle.isTTY) (handle.destroy ?? handle.unref)?.call(handle);
  }
}

function fail(error) {
  if (!(error instanceof Exit) && !abandoned) {
    const ours = (line) => /^\s+at /.test(line) && (line.includes(__filename) || line.includes("node:"));
    const lines = inspect(error).split("\n").filter((line) => !ours(line) && !line.includes("__qw"));
    fs.writeSync(2, `Uncaught ${lines.join("\n")}\n`);
  }
  abandon(error instanceof Exit ? process.exitCode : 1);
}

function endCell() {
  ending = !ending;
  if (ending) return setImmediate(() => {}); // one more turn, for the other listeners, such as node:test's
  dropUnreachedBindings();
  timers.clear();
  const sought = [...absent].filter((name) => /^[!-~]+$/.test(name)).join(" ");
  absent.clear();
  fs.writeSync(2, `\x1b]7771;${(process.exitCode ?? 0) & 255};${anew};${sought.slice(0, 2000)}\x07`);
  if (cell.alone) quit(0);
  anew = 0;
  process.kill(process.pid, "SIGSTOP");
  setImmediate(() => runCell().catch(fail));
}

for (const name of ["setTimeout", "setInterval"]) {
  globalThis[name] = new Proxy(globalThis[name], {
    apply(start, _, parameters) {
      const timer = start(...parameters);
      timers.add(timer);
      if (name === "setInterval" && !/clear(Interval|Timeout)|exit/.test(cell.code)) {
        timers.add(setTimeout(() => clearInterval(timer), ENDLESS_MS).unref());
      }
      return timer;
    },
  });
}
process.exit = (status) => {
  abandon(status ?? process.exitCode);
  throw new Exit();
};
Module.registerHooks?.({ resolve });
process.on("uncaughtException", fail).on("SIGINT", () => abandon(130)).on("beforeExit", endCell);
runCell().catch(fail);
