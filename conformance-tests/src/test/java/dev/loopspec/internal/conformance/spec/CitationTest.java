package dev.loopspec.internal.conformance.spec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.internal.spec.check.Rulebook;
import org.junit.jupiter.api.Test;

class CitationTest {
  private static final String QUOTED =
      "> `check.in-order` (loopspec 1.2.3)\n> Immediates MUST run in the order that they were queued.\n";

  @Test
  void itHasALinkOnlyIfTheAddressIsKnown() {
    assertEquals(QUOTED, new Citation("1.2.3", "", "HEAD").of(Rulebook.byId("check.in-order")));
    assertEquals(
        QUOTED + "> https://example.org/a/b/blob/abc/spec/SPEC.md#checkin-order\n",
        new Citation("1.2.3", "https://example.org/a/b.git", "abc")
            .of(Rulebook.byId("check.in-order")));
  }

  @Test
  void theBuildFillsInItsVersion() {
    assertTrue(Citation.ofThisBuild().version().matches("\\d+\\.\\d+\\.\\d+.*"));
  }
}
