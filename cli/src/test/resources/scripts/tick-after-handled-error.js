process.on('uncaughtException', () => console.log('caught'));
require('fs').stat(__filename, () => {
  process.nextTick(() => console.log('tick'));
  throw new Error('boom');
});
