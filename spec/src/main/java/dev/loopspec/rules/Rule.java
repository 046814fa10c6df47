package dev.loopspec.rules;

import dev.loopspec.api.PublicApi;

/**
 * A rule of the spec.
 *
 * @param id the rule's name, such as {@code timers.not-early}, which never changes
 * @param level whether the rule is a MUST, a SHOULD or a MAY
 */
@PublicApi
public record Rule(String id, Level level) {
  @Override
  public String toString() {
    return id;
  }
}
