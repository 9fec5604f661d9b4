<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <Tables>
{% for table in tables %}
    <Table Name="{{ table.name }}" SchemaName="{{ table.schema }}">
      <Columns>
{% for column in table.columns %}
        <Column Name="{{ column.name }}" DataType="{{ column.kind }}" Length="{{ column.length }}" />
{% endfor %}
      </Columns>
    </Table>
{% endfor %}
  </Tables>
</Biml>
