// Preloaded into Node, it makes a runtime with one fault: ticks wait for the check phase.
process.nextTick = (callback, ...args) => void setImmediate(() => callback(...args));
