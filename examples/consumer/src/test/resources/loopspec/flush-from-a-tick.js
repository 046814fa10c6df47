setImmediate(() => process.nextTick(() => console.log('flushed')));
setImmediate(() => console.log('next job'));
