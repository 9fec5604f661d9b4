<Biml xmlns="http://schemas.varigence.com/biml.xsd">
  <Tables>
{% for table in tables %}
{% include "table.tera.xml" %}
{% endfor %}
  </Tables>
</Biml>
