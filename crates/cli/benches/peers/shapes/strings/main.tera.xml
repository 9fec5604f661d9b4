<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <Tables>
{% for table in tables %}
    <Table Name="{{ table.name }}" SchemaName="{{ table.schema }}">
      <Columns>
{% for column in table.columns %}
        <Column Name="{{ table.name ~ "_" ~ (column.name | upper) }}" DataType="{{ column.kind }}" Length="{{ column.length * 2 }}" Computed="{{ "[" ~ table.name ~ "].[" ~ column.name ~ "]" }}" />
{% endfor %}
      </Columns>
    </Table>
{% endfor %}
  </Tables>
</Biml>
