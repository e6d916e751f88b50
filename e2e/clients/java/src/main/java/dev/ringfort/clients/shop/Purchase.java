package dev.ringfort.clients.shop;

import java.math.BigDecimal;
import java.time.Instant;
import org.springframework.data.cassandra.core.cql.Ordering;
import org.springframework.data.cassandra.core.cql.PrimaryKeyType;
import org.springframework.data.cassandra.core.mapping.PrimaryKeyColumn;
import org.springframework.data.cassandra.core.mapping.Table;

@Table
record Purchase(
        @PrimaryKeyColumn(type = PrimaryKeyType.PARTITIONED) String buyer,
        @PrimaryKeyColumn(ordering = Ordering.DESCENDING) Instant placed,
        BigDecimal total) {}
