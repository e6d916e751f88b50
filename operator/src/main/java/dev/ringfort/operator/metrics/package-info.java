/**
 * What the operator shows to Prometheus: its reconciles, and where each resource stands.
 * The figures come from the SDK's hooks and caches, so a scrape costs no call to the API server.
 */
@NullMarked
package dev.ringfort.operator.metrics;

import org.jspecify.annotations.NullMarked;
