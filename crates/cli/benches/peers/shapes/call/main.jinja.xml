<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <Tables>
{% for table in tables %}
{% include "table.jinja.xml" %}
{% endfor %}
  </Tables>
</Biml>
