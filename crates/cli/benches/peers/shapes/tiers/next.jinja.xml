<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <Packages>
{% for table in tables %}
    <Package Name="Load {{ table.name }}">
      <Variables>
{% for column in table.columns %}
        <Variable Name="{{ column.name }}" DataType="Int32">{{ column.length }}</Variable>
{% endfor %}
      </Variables>
    </Package>
{% endfor %}
  </Packages>
</Biml>
