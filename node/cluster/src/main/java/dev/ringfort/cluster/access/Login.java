package dev.ringfort.cluster.access;

/** Who a connection has proved to be. A role that is dropped and made again has another id. */
public record Login(String role, long id) {}
