/**
 * What a node shows to those who watch it: Prometheus metrics, and the probes for liveness and readiness.
 * Every node has a registry of its own, whose figures are read when they are asked for.
 */
@NullMarked
package dev.ringfort.server.monitoring;

import org.jspecify.annotations.NullMarked;
