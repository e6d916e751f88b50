/** Passwords: hashing them, checking them at a limited rate and off the loops, and a cluster's first superuser. */
@NullMarked
package dev.ringfort.server.login;

import org.jspecify.annotations.NullMarked;
