/**
 * A node's HTTP ports, on the JDK's own server: bounded requests in, whole responses out, and failures as JSON.
 * What is served on them belongs to other packages.
 */
@NullMarked
package dev.ringfort.server.http;

import org.jspecify.annotations.NullMarked;
