/**
 * Adapters that let the conformance kit test third-party event loops and JavaScript engines. Each
 * adapter maps the kit's calls onto the library's own, and adds no queue of its own.
 */
@NullMarked
package dev.loopspec.adapters;

import org.jspecify.annotations.NullMarked;
