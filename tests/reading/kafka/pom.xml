<!-- .ci/steps/kafka.sh fetches the broker's jars with this. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>muddypoint</groupId>
  <artifactId>test-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.4.0</version>
    </dependency>
  </dependencies>
</project>
