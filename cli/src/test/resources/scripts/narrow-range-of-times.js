// Only a pause of about a quarter of a millisecond gives the first output.
const start = performance.now();
const took = performance.now() - start;
console.log(took > 0.2 && took < 0.3 ? 'inside' : 'outside');
