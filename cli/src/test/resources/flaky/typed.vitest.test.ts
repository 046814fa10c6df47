import { expect, test } from 'vitest';
import { LRUCache } from 'lru-cache';

interface Price {
  cents: number;
}

type Prices = LRUCache<string, Price>;

test('has not expired yet', () => {
  const cache: Prices = new LRUCache({ max: 5, ttl: 200, ttlResolution: 0 });
  cache.set('tea', { cents: 1 });
  expect(cache.has('tea')).toBe(true);
});
