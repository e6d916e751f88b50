/**
 * The bodies of the native protocol's messages, in v4 and v5.
 * Requests are decoded into the CQL engine's terms; its results and errors, and events, are encoded.
 * Nothing here has state.
 */
@NullMarked
package dev.ringfort.server.protocol.message;

import org.jspecify.annotations.NullMarked;
