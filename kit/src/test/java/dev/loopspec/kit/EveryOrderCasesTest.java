package dev.loopspec.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.promise.Promise;
import dev.loopspec.spi.Handle;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Tests as users write them. Each name begins with what JUnit must report. */
@SuppressWarnings({"FutureReturnValueIgnored", "ClassCanBeStatic"})
class EveryOrderCasesTest {
  /** A part of the failure's message, or of the entry in JUnit's report. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Says {
    String value();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachIsReportedAsItsNameSays(boolean inParallel) {
    Map<Method, TestExecutionResult> results = new ConcurrentHashMap<>();
    Map<Method, String> entries = new ConcurrentHashMap<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(Cases.class), selectClass(Lifecycle.class))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "" + inParallel)
                .configurationParameter(
                    "junit.jupiter.execution.parallel.mode.default", "concurrent")
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest()) {
                  results.put(methodOf(test), result);
                }
              }

              @Override
              public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
                entries.put(methodOf(test), entry.toString());
              }
            });
    assertEquals(
        Stream.of(Cases.class, Lifecycle.class, Lifecycle.Inner.class)
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .filter(method -> method.isAnnotationPresent(EveryOrder.class))
            .collect(Collectors.toSet()),
        results.keySet());
    results.forEach(
        (method, result) -> {
          String said =
              result
                  .getThrowable()
                  .map(Throwable::toString)
                  .orElse(entries.getOrDefault(method, ""));
          String status =
              switch (result.getStatus()) {
                case SUCCESSFUL -> entries.containsKey(method) ? "sampled" : "passes";
                case FAILED -> "fails";
                case ABORTED -> "skipped";
              };
          assertTrue(
              method.getName().startsWith(status), method.getName() + ": " + status + " " + said);
          Says says = method.getAnnotation(Says.class);
          assertTrue(says == null || said.contains(says.value()), method.getName() + ": " + said);
        });
  }

  private static Method methodOf(TestIdentifier test) {
    return ((MethodSource) test.getSource().orElseThrow()).getJavaMethod();
  }

  static class Cases {
    static final Duration SECOND = Duration.ofSeconds(1);

    boolean ready;

    @BeforeEach
    void reset() {
      ready = false;
    }

    // The tests below have assertions that could go unnoticed.

    @Says("expected: <true> but was: <false>")
    @EveryOrder
    void fails_stateFromBeforeEach(ReferenceLoop loop) {
      loop.runBlocking(() -> 1, result -> ready = true);
      loop.setTimeout(() -> assertTrue(ready), SECOND);
    }

    @Says("first")
    @EveryOrder
    void fails_firstOfTwoExitHandlers(ReferenceLoop loop) {
      loop.onExit(() -> fail("first"));
      loop.onExit(() -> {});
    }

    @Says("expected: <1> but was: <2>")
    @EveryOrder
    void fails_besideAnErrorHandler(ReferenceLoop loop) {
      loop.onError(error -> {});
      loop.setTimeout(() -> assertEquals(1, 2), SECOND);
    }

    @Says("in the call")
    @EveryOrder
    void fails_inACallWhoseResultIsIgnored(ReferenceLoop loop) {
      loop.runBlocking(() -> fail("in the call"), result -> {});
    }

    @Says("in the reaction")
    @EveryOrder
    void fails_beforeCatching(ReferenceLoop loop) {
      Promise.resolve(loop, 1).then(one -> fail("in the reaction")).catching(error -> 0);
    }

    @Says("mistyped")
    @EveryOrder(replay = "1x11")
    void fails_mistypedReplay(ReferenceLoop loop) {
      boolean[] loaded = {false};
      loop.runBlocking(() -> 1, result -> loaded[0] = true);
      loop.setTimeout(() -> assertTrue(loaded[0]), SECOND);
    }

    // The tests below start work outside the loop, where its races would not be explored.

    @Says("runAsync at EveryOrderCasesTest.java")
    @EveryOrder
    void fails_commonPool(ReferenceLoop loop) {
      AtomicInteger done = new AtomicInteger();
      CompletableFuture.runAsync(
          done::incrementAndGet,
          CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, ForkJoinPool.commonPool()));
      loop.onExit(() -> assertEquals(0, done.get()));
    }

    @Says("Thread.start at EveryOrderCasesTest.java")
    @EveryOrder
    void fails_ownThread(ReferenceLoop loop) {
      new Thread(() -> {}).start();
    }

    @Says("orTimeout at EveryOrderCasesTest.java")
    @EveryOrder
    void fails_orTimeoutChargesTwice(ReferenceLoop loop) {
      AtomicInteger charges = new AtomicInteger();
      CompletableFuture<Integer> reply = new CompletableFuture<>();
      loop.runBlocking(charges::incrementAndGet, result -> reply.complete(result.get()));
      reply.orTimeout(2, TimeUnit.SECONDS).exceptionally(timedOut -> charges.incrementAndGet());
      loop.onExit(() -> assertEquals(1, charges.get()));
    }

    @Says("CompletableFuture.get at EveryOrderCasesTest.java")
    @EveryOrder
    void fails_joinOnTheLoopsThread(ReferenceLoop loop) throws Exception {
      CompletableFuture<Integer> reply = new CompletableFuture<>();
      loop.runBlocking(() -> 1, result -> reply.complete(1));
      reply.get(15, TimeUnit.SECONDS);
    }

    // Time.

    @Says("took 10,000 ms")
    @EveryOrder
    void fails_aCallMayTakeLong(ReferenceLoop loop) {
      long start = loop.clock().nanoTime();
      loop.runBlocking(
          () -> 1, result -> assertTrue(loop.clock().nanoTime() - start < 2_000_000_000L));
    }

    @EveryOrder
    void passes_turnsCostNoTime(ReferenceLoop loop) {
      Handle limit = loop.setTimeout(() -> fail("timed out"), Duration.ofMillis(500));
      turns(loop, 1000, limit::cancel);
    }

    static void turns(ReferenceLoop loop, int left, Runnable end) {
      if (left == 0) end.run();
      else loop.setImmediate(() -> turns(loop, left - 1, end));
    }

    // The tests below are correct programs.

    @EveryOrder
    void passes_lockHeldWhileSubmitting(ReferenceLoop loop) {
      Set<String> running = new HashSet<>();
      synchronized (running) {
        loop.runBlocking(
            () -> {
              synchronized (running) {
                return running.remove("a");
              }
            },
            result -> result.get());
        running.add("a");
      }
      loop.onExit(() -> assertEquals(Set.of(), running));
    }

    @EveryOrder
    void skipped_assumption(ReferenceLoop loop) {
      Assumptions.assumeTrue(false);
    }

    // The tests below call code that uses only JDK types, so they take an Executor or a Clock as a
    // parameter.

    static class Stock {
      int left = 1;
      int sold;

      void reserve(Executor pool) {
        CompletableFuture.supplyAsync(() -> left, pool)
            .thenAcceptAsync(
                seen -> {
                  if (seen > 0) {
                    left = seen - 1;
                    sold++;
                  }
                },
                pool);
      }

      void reserveInOneStep(Executor pool) {
        pool.execute(
            () -> {
              synchronized (this) {
                if (left > 0) {
                  left--;
                  sold++;
                }
              }
            });
      }
    }

    @Says("expected: <1> but was: <2>")
    @EveryOrder
    void fails_oversells(ReferenceLoop loop, Executor pool) {
      Stock stock = new Stock();
      stock.reserve(pool);
      stock.reserve(pool);
      loop.onExit(() -> assertEquals(1, stock.sold));
    }

    @EveryOrder
    void passes_sevenRequests(ReferenceLoop loop, Executor pool) {
      Stock stock = new Stock();
      for (int i = 0; i < 7; i++) stock.reserveInOneStep(pool);
      loop.onExit(() -> assertEquals(1, stock.sold));
    }

    @EveryOrder
    void passes_singleFlight(ReferenceLoop loop, Executor pool) {
      Map<String, CompletableFuture<Integer>> inFlight = new ConcurrentHashMap<>();
      var reply =
          inFlight.computeIfAbsent(
              "a",
              key ->
                  CompletableFuture.supplyAsync(
                      () -> {
                        inFlight.remove(key);
                        return 1;
                      },
                      pool));
      loop.whenComplete(reply, result -> assertEquals(1, result.get()));
    }

    @Says("expected: <2> but was: <1>")
    @EveryOrder
    void fails_assertionInAFuture(Executor pool) {
      CompletableFuture.supplyAsync(() -> 1, pool).thenAccept(one -> assertEquals(2, one));
    }

    // The tests below have too many schedules, so the search runs only a sample.

    @Says("Not every schedule was run")
    @EveryOrder(schedules = 10)
    void sampled_tooManyOrders(Executor pool) {
      Collections.<Runnable>nCopies(5, () -> {}).forEach(pool::execute);
    }

    @Says("requireExhaustive is set")
    @EveryOrder(schedules = 10, requireExhaustive = true)
    void fails_tooManyOrders(Executor pool) {
      sampled_tooManyOrders(pool);
    }

    @Says("nothing to explore")
    @EveryOrder
    void fails_noParameter() {}

    @EveryOrder
    void skipped_assumptionInAFuture(Executor pool) {
      CompletableFuture.runAsync(() -> Assumptions.assumeTrue(false), pool);
    }
  }

  static class Lifecycle {
    final List<String> seen = new ArrayList<>();
    Executor pool;

    @BeforeEach
    void setUp(TestInfo info, Executor given) {
      pool = given;
      seen.add("set up");
    }

    @AfterEach
    void check(TestInfo info, ExecutorService given) {
      assertSame(pool, given);
      assertEquals(List.of("set up", "a", "b"), seen);
    }

    @Says("but was: <[set up, b, a]>")
    @EveryOrder
    void fails_inAfterEach() {
      pool.execute(() -> seen.add("a"));
      pool.execute(() -> seen.add("b"));
    }

    @Nested
    class Inner {
      int runs;

      @EveryOrder
      void passes_withFreshFieldsInBothInstances() {
        assertEquals(1, ++runs);
        pool.execute(() -> {});
        CompletableFuture.runAsync(() -> seen.add("a"), pool)
            .thenRunAsync(() -> seen.add("b"), pool);
      }
    }
  }
}
