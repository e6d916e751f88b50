/**
 * What a cluster's Secrets should hold: its authority, its nodes' certificates, and the logins that are published.
 * Here they are only decided; reconcilers write them.
 */
@NullMarked
package dev.ringfort.operator.security;

import org.jspecify.annotations.NullMarked;
