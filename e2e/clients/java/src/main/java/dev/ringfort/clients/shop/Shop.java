package dev.ringfort.clients.shop;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** An application as Spring's guides build one: Spring creates its types and tables, and writes all of its CQL. */
@SpringBootApplication
public class Shop {}
