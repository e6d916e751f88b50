package dev.ringfort.clients.shop;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.data.cassandra.repository.AllowFiltering;
import org.springframework.data.cassandra.repository.CassandraRepository;
import org.springframework.data.cassandra.repository.Query;

interface CustomerRepository extends CassandraRepository<Customer, UUID> {
    @AllowFiltering
    List<Customer> findByTagsContaining(String tag);

    @Query("UPDATE customer SET tags = tags + :tags WHERE id = :id")
    void addTags(UUID id, Set<String> tags);
}
