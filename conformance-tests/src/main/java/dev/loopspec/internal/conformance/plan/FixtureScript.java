package dev.loopspec.internal.conformance.plan;

import dev.loopspec.internal.fixtures.StoredFixture;
import java.time.Duration;

/**
 * A fixture whose script is to be run as it is.
 *
 * @param fixture the fixture
 * @param isOwn whether it gets a test of its own, as the user's fixtures do
 * @param expectedTime how long its scenario took
 */
public record FixtureScript(StoredFixture fixture, boolean isOwn, Duration expectedTime) {}
