/**
 * Weak reads: which node answers one, and the cache in which it keeps answers. Questions and answers are bytes here, and what they
 * mean is left to the {@link dev.ringfort.cluster.cache.Oracle}.
 */
@NullMarked
package dev.ringfort.cluster.cache;

import org.jspecify.annotations.NullMarked;
