<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <FileFormats>
{% for table in tables %}
    <FlatFileFormat Name="{{ table.name }}">
      <Columns>
{% for column in table.columns %}
        <Column Name="{{ column.name }}" MaximumWidth="{{ loop.index }}" Delimiter="{{ "CRLF" if loop.last else "Comma" }}" />
{% endfor %}
      </Columns>
    </FlatFileFormat>
{% endfor %}
  </FileFormats>
</Biml>
