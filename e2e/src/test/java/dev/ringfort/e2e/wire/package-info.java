/**
 * A bare CQL connection to one node, for the tests that must see each of its answers as it was sent.
 * It borrows the Java driver's transport, and none of its retries or routing.
 */
@NullMarked
package dev.ringfort.e2e.wire;

import org.jspecify.annotations.NullMarked;
