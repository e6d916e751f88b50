/**
 * Reconciling a Cluster: observe, ask the planner for one step, take it, report.
 * The planner and the rules behind it are pure; only Observer, Actions and the reconciler touch the world.
 * No state is kept between reconciles, so the operator may die anywhere.
 */
@NullMarked
package dev.ringfort.operator.cluster;

import org.jspecify.annotations.NullMarked;
