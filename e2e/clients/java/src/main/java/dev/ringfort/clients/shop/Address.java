package dev.ringfort.clients.shop;

import org.springframework.data.cassandra.core.mapping.UserDefinedType;

@UserDefinedType
record Address(String street, int zip) {}
