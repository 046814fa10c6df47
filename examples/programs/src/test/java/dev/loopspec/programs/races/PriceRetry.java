package dev.loopspec.programs.races;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeExecutor;
import dev.failsafe.RetryPolicy;
import dev.loopspec.kit.EveryOrder;
import dev.loopspec.reference.ReferenceLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Failsafe retries with backoff. The shop refuses the first two pushes. The retries are normally
 * over after three seconds, but if an attempt is slow, a retry of the old price lands after the
 * price change at ten seconds and overwrites it. Fix: each attempt pushes the current price.
 */
@SuppressWarnings("FutureReturnValueIgnored")
class PriceRetry {
  static class Shop {
    final Map<String, Integer> prices = new HashMap<>();
    int refusalsLeft = 2;

    synchronized void put(String sku, int cents) throws IOException {
      if (refusalsLeft-- > 0) {
        throw new IOException("503 Service Unavailable");
      }
      prices.put(sku, cents);
    }
  }

  static class PriceSync {
    final Map<String, Integer> wanted = new ConcurrentHashMap<>();
    final FailsafeExecutor<Object> failsafe;
    final Shop shop;

    PriceSync(Shop shop, ScheduledExecutorService pool) {
      this.shop = shop;
      RetryPolicy<Object> retry =
          RetryPolicy.builder()
              .handle(IOException.class)
              .withBackoff(Duration.ofSeconds(1), Duration.ofSeconds(30))
              .withMaxRetries(4)
              .build();
      failsafe = Failsafe.with(retry).with(pool);
    }

    CompletableFuture<Void> set(String sku, int cents) {
      wanted.put(sku, cents);
      return failsafe.runAsync(() -> push(sku, cents));
    }

    void push(String sku, int cents) throws IOException {
      shop.put(sku, cents);
    }
  }

  static class FixedPriceSync extends PriceSync {
    FixedPriceSync(Shop shop, ScheduledExecutorService pool) {
      super(shop, pool);
    }

    @Override
    synchronized void push(String sku, int cents) throws IOException {
      shop.put(sku, wanted.get(sku));
    }
  }

  final Shop shop = new Shop();

  void scenario(PriceSync sync, ScheduledExecutorService pool, ReferenceLoop loop) {
    sync.set("kettle", 2999);
    pool.schedule(() -> sync.set("kettle", 2499), 10, TimeUnit.SECONDS);
    loop.onExit(() -> assertEquals(Map.of("kettle", 2499), shop.prices));
  }

  @EveryOrder
  void racy(ScheduledExecutorService pool, ReferenceLoop loop) {
    scenario(new PriceSync(shop, pool), pool, loop);
  }

  @EveryOrder
  void fixed(ScheduledExecutorService pool, ReferenceLoop loop) {
    scenario(new FixedPriceSync(shop, pool), pool, loop);
  }
}
