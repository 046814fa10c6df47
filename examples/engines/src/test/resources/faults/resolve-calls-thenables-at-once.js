// Promise.resolve calls the then method of a foreign thenable at once instead of from a microtask.
const { resolve } = Promise;
Promise.resolve = function (value) {
  if (value instanceof Promise || typeof value?.then !== 'function') return resolve.call(this, value);
  return new this((fulfil, reject) => value.then(fulfil, reject));
};
