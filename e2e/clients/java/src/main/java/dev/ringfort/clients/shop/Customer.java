package dev.ringfort.clients.shop;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.core.mapping.Frozen;
import org.springframework.data.cassandra.core.mapping.Table;

@Table
record Customer(
        @Id UUID id,
        String name,
        Address home,
        Set<String> tags,
        List<@Frozen Address> deliveries,
        Map<String, Integer> points) {}
