/**
 * Runs other programs to their end.
 * Shared by the kubelet stand-in, which drives {@code ip} and {@code nft},
 * and by the tests, which drive {@code kubectl}.
 */
@NullMarked
package dev.ringfort.e2e.program;

import org.jspecify.annotations.NullMarked;
