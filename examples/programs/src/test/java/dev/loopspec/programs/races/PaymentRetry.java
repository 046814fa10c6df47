package dev.loopspec.programs.races;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.kit.EveryOrder;
import dev.loopspec.reference.ReferenceLoop;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Reactor timeout and retryWhen. If the bank has taken the money but its response is slow, the
 * timeout fires and the retry pays again, because each subscription makes a new idempotency key.
 * Fix: one key for all attempts.
 */
@SuppressWarnings("FutureReturnValueIgnored")
class PaymentRetry {
  static class Bank {
    final Map<String, Integer> debits = new ConcurrentHashMap<>();
    final Scheduler network;

    Bank(Scheduler network) {
      this.network = network;
    }

    Mono<String> debit(String key, int cents) {
      return Mono.fromCallable(
              () -> {
                debits.putIfAbsent(key, cents);
                return "receipt-" + key;
              })
          .subscribeOn(network)
          .publishOn(network);
    }
  }

  static class Checkout {
    final AtomicInteger keys = new AtomicInteger();
    final Bank bank;
    final Scheduler timers;

    Checkout(Bank bank, Scheduler timers) {
      this.bank = bank;
      this.timers = timers;
    }

    Mono<String> pay(int cents) {
      return attempt(cents)
          .timeout(Duration.ofSeconds(3), timers)
          .retryWhen(Retry.fixedDelay(2, Duration.ofMillis(250)).scheduler(timers))
          .onErrorReturn("pending");
    }

    Mono<String> attempt(int cents) {
      return Mono.defer(() -> bank.debit("k" + keys.incrementAndGet(), cents));
    }
  }

  static class FixedCheckout extends Checkout {
    FixedCheckout(Bank bank, Scheduler timers) {
      super(bank, timers);
    }

    @Override
    Mono<String> attempt(int cents) {
      String key = "k" + keys.incrementAndGet();
      return Mono.defer(() -> bank.debit(key, cents));
    }
  }

  Scheduler scheduler;
  Bank bank;

  @BeforeEach
  void setUp(ScheduledExecutorService pool) {
    scheduler = Schedulers.fromExecutorService(pool);
    bank = new Bank(scheduler);
  }

  void scenario(Checkout checkout, ReferenceLoop loop) {
    CompletableFuture<String> receipt = checkout.pay(1999).toFuture();
    loop.onExit(
        () -> {
          assertTrue(bank.debits.size() <= 1, () -> "paid more than once: " + bank.debits);
          if (!receipt.join().equals("pending")) {
            assertEquals(1, bank.debits.size());
          }
        });
  }

  @EveryOrder
  void racy(ReferenceLoop loop) {
    scenario(new Checkout(bank, scheduler), loop);
  }

  @EveryOrder
  void fixed(ReferenceLoop loop) {
    scenario(new FixedCheckout(bank, scheduler), loop);
  }
}
