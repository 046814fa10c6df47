// The test misses the moment if the stat is slow, and then waits for ever.
it('waits for ever', function (done) {
  this.timeout(300);
  let isReady = false;
  require('fs').stat('.', () => (isReady = true));
  setTimeout(() => isReady && done(), 150);
});
