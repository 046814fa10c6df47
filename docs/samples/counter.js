const fs = require('fs');
const file = `${require('os').tmpdir()}/counter-${process.pid}`;
fs.writeFileSync(file, '0');
function increment() {
  fs.readFile(file, 'utf8', (error, text) => {
    fs.writeFileSync(file, String(Number(text) + 1));
  });
}
increment();
increment();
process.on('exit', () => console.log(`count ${fs.readFileSync(file, 'utf8')}`));
