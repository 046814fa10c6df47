// Run with mocha. The test reads the file when the download ends, not when the file is written.
const assert = require('assert');
const fs = require('fs');
const http = require('http');
const path = require('path');

describe('download', () => {
  const target = path.join(__dirname, 'menu.txt');
  let server;
  before((done) => {
    fs.rmSync(target, { force: true });
    server = http.createServer((req, res) => res.end('menu')).listen(0, '127.0.0.1', done);
  });
  after((done) => server.close(done));

  it('saves the body', (done) => {
    const file = fs.createWriteStream(target);
    http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
      res.pipe(file);
      res.on('end', () => {
        fs.readFile(target, 'utf8', (error, text) => {
          console.log(`saved: [${error ? error.code : text}]`);
          assert.strictEqual(text, 'menu');
          done();
        });
      });
    });
  });
});
