/**
 * What a client asks of CQL and what it is answered: options, values, results and errors.
 * They carry all that the native protocol's messages do, and know nothing of its framing.
 */
@NullMarked
package dev.ringfort.cql.api;

import org.jspecify.annotations.NullMarked;
